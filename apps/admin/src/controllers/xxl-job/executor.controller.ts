import { All, Body, HttpCode } from '@nestjs/common';
import {
  DONE,
  type Envelope,
  ExecutorRequests,
  failure,
  TokenGuard,
  XxlController,
} from '#xxl-job';

@XxlController('api', TokenGuard)
export class XxlExecutorController {
  constructor(private readonly requests: ExecutorRequests) {}

  @All('registry')
  @HttpCode(200)
  async register(@Body() body?: Buffer): Promise<Envelope> {
    await this.requests.register(body);
    return DONE;
  }

  @All('registryRemove')
  @HttpCode(200)
  async deregister(@Body() body?: Buffer): Promise<Envelope> {
    await this.requests.deregister(body);
    return DONE;
  }

  @All('callback')
  @HttpCode(200)
  async callBack(@Body() body?: Buffer): Promise<Envelope> {
    await this.requests.callBack(body);
    return DONE;
  }

  @All(':operation')
  @HttpCode(200)
  refuse(): Envelope {
    return failure('The operations are registry, registryRemove and callback');
  }
}
