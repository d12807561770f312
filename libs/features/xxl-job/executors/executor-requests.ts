import { Injectable } from '@nestjs/common';
import { isObject } from 'class-validator';
import { readAddress } from '#features/groups';
import {
  IdField,
  InputError,
  IntegerField,
  NameField,
  TextField,
  underField,
} from '#platform/http';
import { describeError } from '#platform/runtime';
import { FAILURE } from '../protocol/envelope';
import { type Parameters, readForm } from '../protocol/read-form';
import { MAX_INT } from '../protocol/vocabulary';
import type { Result } from './dispatches';
import { messageOf } from './executor-client';
import { ExecutorDirectory } from './executor-directory';
import { Settlement } from './settlement';

class Registration {
  @TextField({ max: 255, required: true })
  registryGroup!: string;

  @NameField({ required: true })
  registryKey!: string;

  @TextField({ max: 255, required: true })
  registryValue!: string;
}

class Callback {
  @IdField({ required: true })
  logId!: string;

  @IntegerField({ min: -MAX_INT - 1, max: MAX_INT, required: true })
  handleCode!: number;
}

function parse(body: Buffer | undefined): unknown {
  try {
    return JSON.parse(body?.toString() ?? '');
  } catch (error) {
    throw new InputError('body', `cannot be read as JSON: ${describeError(error)}`);
  }
}

function readRegistration(body: Buffer | undefined): { appName: string; address: string } {
  const plain = parse(body);
  if (!isObject(plain)) throw new InputError('body', 'must be a JSON object');
  const { registryGroup, registryKey, registryValue } = readForm(Registration, plain as Parameters);
  if (registryGroup !== 'EXECUTOR') throw new InputError('registryGroup', 'must be EXECUTOR');
  return { appName: registryKey, address: readAddress('registryValue', registryValue) };
}

function readResult(item: unknown, index: number): Result {
  try {
    if (!isObject(item)) throw new InputError('', 'must be an object');
    // Version 2.2 nests the code and the message.
    const { executeResult, ...fields } = item as Parameters & { executeResult?: Parameters | null };
    const { logId, handleCode } = readForm(Callback, {
      handleCode: executeResult?.code,
      ...fields,
    });
    // Handlers choose their own codes of failure, but in a log 0 means that there is no result yet.
    const code = handleCode || FAILURE;
    return { id: logId, code, msg: messageOf(fields.handleMsg ?? executeResult?.msg) };
  } catch (error) {
    throw underField(`body[${index}]`, error);
  }
}

/** What executors ask of an admin. Each is answered only once it is stored, so they retry if not. */
@Injectable()
export class ExecutorRequests {
  constructor(
    private readonly directory: ExecutorDirectory,
    private readonly settlement: Settlement,
  ) {}

  register(body: Buffer | undefined): Promise<void> {
    const { appName, address } = readRegistration(body);
    return this.directory.register(appName, address);
  }

  deregister(body: Buffer | undefined): Promise<void> {
    const { appName, address } = readRegistration(body);
    return this.directory.deregister(address, appName);
  }

  callBack(body: Buffer | undefined): Promise<void> {
    const items = parse(body);
    if (!Array.isArray(items)) throw new InputError('body', 'must be a JSON list of results');
    return this.settlement.report(items.map(readResult));
  }
}
