import { Alert, type AlertProps } from '@mantine/core';
import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const TONES = {
  info: { color: 'gray', icon: <Info />, role: 'status' },
  warning: { color: 'orange', icon: <TriangleAlert /> },
  error: { color: 'red', icon: <CircleAlert /> },
};

export function Notice({ tone, ...props }: AlertProps & { tone: keyof typeof TONES }): ReactNode {
  return <Alert py="sm" {...TONES[tone]} {...props} />;
}
