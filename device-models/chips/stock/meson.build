model_sources += files('imx6ul.c', 'microbit.c', 'mps2.c', 'stellaris.c', 'stock.c')
