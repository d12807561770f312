import { DeliveryError } from '#features/delivery';
import { InputError } from '#platform/http';
import { IcsError } from './ics/components';

/** For a calendar that cannot be fetched or read. Other errors pass unchanged. */
export function sourceRefusal(field: 'url' | 'ics', error: unknown): unknown {
  if (!(error instanceof IcsError || error instanceof DeliveryError)) return error;
  const { message } = error;
  if (!error.code)
    return new InputError(field, { code: 'unreadableCalendar', reason: message, message });
  return error instanceof IcsError
    ? new InputError(field, { code: error.code, message })
    : new InputError(field, { code: 'calendarNotFetched', fault: error.code, message });
}
