import { useLocalStorage } from '@mantine/hooks';
import { createContext, type ReactNode, use, useEffect } from 'react';

export type Language = 'en' | 'zh';
export type TimeMode = 'local' | 'job' | 'utc';

interface Preferences {
  language: Language;
  timeMode: TimeMode;
}

interface PreferenceControls extends Preferences {
  locale: string;
  prefer: (changes: Partial<Preferences>) => void;
}

const DEFAULTS: Preferences = {
  language: navigator.language.startsWith('zh') ? 'zh' : 'en',
  timeMode: 'local',
};

const Context = createContext<PreferenceControls | undefined>(undefined);

export function PreferencesProvider({ children }: { children: ReactNode }): ReactNode {
  const [chosen, setChosen] = useLocalStorage<Partial<Preferences>>({
    key: 'tminus-preferences',
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const preferences = { ...DEFAULTS, ...chosen };
  const locale = preferences.language === 'zh' ? 'zh-CN' : 'en';
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);

  const prefer = (changes: Partial<Preferences>): void => setChosen({ ...chosen, ...changes });
  return <Context value={{ ...preferences, locale, prefer }}>{children}</Context>;
}

export function usePreferences(): PreferenceControls {
  return use(Context) as PreferenceControls;
}
