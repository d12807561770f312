import {
  ActionIcon,
  Button,
  Menu,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { Check, Globe, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOCAL_ZONE } from '../time/format';
import { usePreferences } from './preferences';
import { translations } from './translations';

const useTexts = translations({
  en: {
    showTimesIn: 'Show times in',
    modes: { local: 'Local time', job: "Job's zone", utc: 'UTC' },
    toLight: 'Use the light theme',
    toDark: 'Use the dark theme',
  },
  zh: {
    showTimesIn: '时间显示为',
    modes: { local: '本地时间', job: '任务时区', utc: 'UTC' },
    toLight: '使用浅色主题',
    toDark: '使用深色主题',
  },
});

export const QUIET_BUTTON = { variant: 'subtle', color: 'gray', px: 'xs', fw: 500 };

export function TimeModeMenu(): ReactNode {
  const t = useTexts();
  const { timeMode, prefer } = usePreferences();
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button {...QUIET_BUTTON} leftSection={<Globe size={16} />}>
          {t.modes[timeMode]}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t.showTimesIn}</Menu.Label>
        {(['local', 'job', 'utc'] as const).map((mode) => (
          <Menu.Item
            key={mode}
            aria-current={mode === timeMode}
            leftSection={<Check size={14} opacity={Number(mode === timeMode)} />}
            onClick={() => prefer({ timeMode: mode })}
          >
            {t.modes[mode]} {mode === 'local' && `(${LOCAL_ZONE})`}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Names the other language in that language, for the sake of whoever cannot read this one. */
export function LanguageButton(): ReactNode {
  const { language, prefer } = usePreferences();
  const other = language === 'en' ? 'zh' : 'en';
  return (
    <Button {...QUIET_BUTTON} lang={other} onClick={() => prefer({ language: other })}>
      {other === 'zh' ? '中文' : 'English'}
    </Button>
  );
}

export function ThemeButton(): ReactNode {
  const t = useTexts();
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === 'dark';
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={36}
      aria-label={isDark ? t.toLight : t.toDark}
      onClick={toggleColorScheme}
    >
      {isDark ? <Sun size={18} /> : <Moon size={18} />}
    </ActionIcon>
  );
}
