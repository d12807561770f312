import { type ArgumentsHost, Catch, HttpException } from '@nestjs/common';
import { BaseExceptionFilter } from '@nestjs/core';
import { TminusError } from 'tminus/client';

/** Passes on what tminus says about our caller's input, such as a time that does not exist. */
@Catch(TminusError)
export class RefusalFilter extends BaseExceptionFilter {
  override catch(error: TminusError, host: ArgumentsHost): void {
    const isCallersFault = error.status === 400 || error.status === 404;
    super.catch(isCallersFault ? new HttpException(error.detail, error.status) : error, host);
  }
}
