import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const CHINESE_FONTS = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"';
const descriptionBelow = { inputWrapperOrder: ['label', 'input', 'description', 'error'] };

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 7,
  defaultRadius: 'md',
  respectReducedMotion: true,
  fontFamily: `"Inter Variable", ${CHINESE_FONTS}, sans-serif`,
  fontFamilyMonospace: `ui-monospace, Menlo, Consolas, "Liberation Mono", ${CHINESE_FONTS}, monospace`,
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', tt: 'none', fw: 600, fz: 'xs', radius: 'sm' } },
    InputWrapper: { defaultProps: descriptionBelow },
    Paper: { defaultProps: { withBorder: true } },
    Text: { defaultProps: { size: 'sm' } },
  },
});

/** The library's own dimmed text is too faint to read in comfort. */
export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#646c75',
    '--mantine-color-error': 'var(--mantine-color-red-9)',
    '--mantine-color-placeholder': '#737b84',
    '--canvas': 'var(--mantine-color-gray-0)',
    '--rule': 'var(--mantine-color-gray-2)',
    '--idle': 'var(--mantine-color-gray-4)',
  },
  dark: {
    '--mantine-color-dimmed': '#9a9a9a',
    '--mantine-color-error': 'var(--mantine-color-red-4)',
    '--mantine-color-placeholder': '#909090',
    '--canvas': 'var(--mantine-color-dark-8)',
    '--rule': 'var(--mantine-color-dark-5)',
    '--idle': 'var(--mantine-color-dark-3)',
  },
});
