/* The STM32F411 registers that the drivers use. Names follow RM0383, and PM0214 for the core. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef volatile uint32_t Register;

#define BIT(n) (1u << (n))

typedef struct {
    Register CR, PLLCFGR, CFGR, CIR;
    Register reserved0[8];
    Register AHB1ENR, AHB2ENR;
    Register reserved1[2];
    Register APB1ENR, APB2ENR;
    Register reserved2[10];
    Register BDCR, CSR;
} RccRegisters;
_Static_assert(offsetof(RccRegisters, AHB1ENR) == 0x30, "RCC layout");
_Static_assert(offsetof(RccRegisters, CSR) == 0x74, "RCC layout");

#define RCC ((RccRegisters *)0x40023800u)
#define RCC_CR_HSEON BIT(16)
#define RCC_CR_HSERDY BIT(17)
#define RCC_CR_CSSON BIT(19)
#define RCC_CR_PLLON BIT(24)
#define RCC_CR_PLLRDY BIT(25)
#define RCC_PLLCFGR_M(divisor) (divisor)
#define RCC_PLLCFGR_N(factor) ((factor) << 6)
#define RCC_PLLCFGR_P(divisor) (((divisor) / 2u - 1u) << 16)
#define RCC_PLLCFGR_SRC_HSE BIT(22)
#define RCC_PLLCFGR_Q(divisor) ((divisor) << 24)
#define RCC_PLLCFGR_FIELDS 0x0f437fffu
#define RCC_CIR_CSSC BIT(23)
#define RCC_CFGR_SW_PLL 2u
#define RCC_CFGR_SWS (3u << 2)
#define RCC_CFGR_SWS_PLL (2u << 2)
#define RCC_CFGR_PPRE1_DIV2 (4u << 10)
#define RCC_APB1ENR_TIM2EN BIT(0)
#define RCC_APB1ENR_TIM3EN BIT(1)
#define RCC_APB1ENR_USART2EN BIT(17)
#define RCC_APB1ENR_I2C1EN BIT(21)
#define RCC_APB2ENR_ADC1EN BIT(8)
#define RCC_APB2ENR_SYSCFGEN BIT(14)
#define RCC_CSR_RMVF BIT(24)
#define RCC_CSR_BORRSTF BIT(25)
#define RCC_CSR_PINRSTF BIT(26)
#define RCC_CSR_PORRSTF BIT(27)
#define RCC_CSR_SFTRSTF BIT(28)
#define RCC_CSR_IWDGRSTF BIT(29)

#define FLASH_ACR (*(Register *)0x40023c00u)
#define FLASH_ACR_LATENCY 0xfu
#define FLASH_ACR_PRFTEN BIT(8)
#define FLASH_ACR_ICEN BIT(9)
#define FLASH_ACR_DCEN BIT(10)

typedef struct {
    Register MODER, OTYPER, OSPEEDR, PUPDR, IDR, ODR, BSRR, LCKR, AFR[2];
    Register reserved[246];
} GpioRegisters;
_Static_assert(sizeof(GpioRegisters) == 0x400, "the ports are an array");

#define GPIO ((GpioRegisters *)0x40020000u)

#define SYSCFG_EXTICR ((Register *)0x40013808u)

typedef struct {
    Register IMR, EMR, RTSR, FTSR, SWIER, PR;
} ExtiRegisters;

#define EXTI ((ExtiRegisters *)0x40013c00u)

typedef struct {
    Register SR, DR, BRR, CR1, CR2, CR3, GTPR;
} UsartRegisters;

#define USART2 ((UsartRegisters *)0x40004400u)
#define USART_SR_FE BIT(1)
#define USART_SR_NF BIT(2)
#define USART_SR_ORE BIT(3)
#define USART_SR_RXNE BIT(5)
#define USART_SR_TXE BIT(7)
#define USART_CR1_RE BIT(2)
#define USART_CR1_TE BIT(3)
#define USART_CR1_RXNEIE BIT(5)
#define USART_CR1_TXEIE BIT(7)
#define USART_CR1_UE BIT(13)

typedef struct {
    Register CR1, CR2, OAR1, OAR2, DR, SR1, SR2, CCR, TRISE, FLTR;
} I2cRegisters;

#define I2C1 ((I2cRegisters *)0x40005400u)
#define I2C_CR1_PE BIT(0)
#define I2C_CR1_START BIT(8)
#define I2C_CR1_STOP BIT(9)
#define I2C_CR1_ACK BIT(10)
#define I2C_CR1_POS BIT(11)
#define I2C_CR1_SWRST BIT(15)
#define I2C_SR1_SB BIT(0)
#define I2C_SR1_ADDR BIT(1)
#define I2C_SR1_BTF BIT(2)
#define I2C_SR1_RXNE BIT(6)
#define I2C_SR1_TXE BIT(7)
#define I2C_SR1_BERR BIT(8)
#define I2C_SR1_ARLO BIT(9)
#define I2C_SR1_AF BIT(10)
#define I2C_SR2_BUSY BIT(1)
#define I2C_CCR_FS BIT(15)

typedef struct {
    Register CR1, CR2, SMCR, DIER, SR, EGR, CCMR1, CCMR2, CCER, CNT, PSC, ARR, RCR, CCR1;
} TimerRegisters;

#define TIM2 ((TimerRegisters *)0x40000000u)
#define TIM3 ((TimerRegisters *)0x40000400u)
#define TIM_CR1_CEN BIT(0)
#define TIM_CR1_URS BIT(2)
#define TIM_CR1_ARPE BIT(7)
#define TIM_DIER_UIE BIT(0)
#define TIM_SR_UIF BIT(0)
#define TIM_EGR_UG BIT(0)
#define TIM_CCMR1_OC1PE BIT(3)
#define TIM_CCMR1_OC1M_PWM1 (6u << 4)
#define TIM_CCMR1_OC1M_PWM2 (7u << 4)
#define TIM_CCER_CC1E BIT(0)

typedef struct {
    Register SR, CR1, CR2, SMPR1, SMPR2, JOFR[4], HTR, LTR, SQR1, SQR2, SQR3, JSQR, JDR[4], DR;
} AdcRegisters;
_Static_assert(offsetof(AdcRegisters, DR) == 0x4c, "ADC layout");

#define ADC1 ((AdcRegisters *)0x40012000u)
#define ADC_SR_EOC BIT(1)
#define ADC_CR2_ADON BIT(0)
#define ADC_CR2_SWSTART BIT(30)
#define ADC_SMPR_112_CYCLES 5u

typedef struct {
    Register KR, PR, RLR, SR;
} IwdgRegisters;

#define IWDG ((IwdgRegisters *)0x40003000u)
#define IWDG_KR_RELOAD 0xaaaau
#define IWDG_KR_UNLOCK 0x5555u
#define IWDG_KR_START 0xccccu
#define IWDG_PR_DIV32 3u

typedef struct {
    Register CTRL, LOAD, VAL;
} SysTickRegisters;

#define SYSTICK ((SysTickRegisters *)0xe000e010u)
#define SYSTICK_CTRL_ENABLE BIT(0)
#define SYSTICK_CTRL_TICKINT BIT(1)
#define SYSTICK_CTRL_CLKSOURCE BIT(2)

#define NVIC_ISER ((Register *)0xe000e100u)
#define SCB_CPACR (*(Register *)0xe000ed88u)
#define SCB_CPACR_FPU (0xfu << 20)

typedef enum {
    IRQ_EXTI0 = 6,
    IRQ_EXTI4 = 10,
    IRQ_DMA1_STREAM3 = 14,
    IRQ_EXTI9_5 = 23,
    IRQ_TIM2 = 28,
    IRQ_USART2 = 38,
    IRQ_EXTI15_10 = 40,
    IRQ_COUNT = 86,
} Irq;

/* Replaces field `index` of a register that is made of equal fields of `width` bits. */
static inline void register_set_field(Register *target, unsigned width, unsigned index,
                                      uint32_t value)
{
    unsigned shift = width * index;

    *target = (*target & ~((BIT(width) - 1u) << shift)) | (value << shift);
}
