# The program holds the text of each file, so that it needs none of them where it is installed.
rows = []
foreach name : ['high-priority-sound', 'medium-priority-sound', 'low-priority-sound',
    'high-priority-light', 'medium-priority-light', 'low-priority-light']
  text = import('fs').read(name + '.yaml').replace('\\', '\\\\').replace('"', '\\"')
  rows += '{"@0@", "@1@", "@2@"}'.format(name, text.split('\n')[0].substring(2),
    text.replace('\n', '\\n'))
endforeach
configure_file(output: 'built-in.h', configuration: {'MK_BUILT_IN_PATTERNS': ', '.join(rows)})
