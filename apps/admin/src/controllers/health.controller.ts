import { Controller, Get } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { Allow } from '#api';
import { Database } from '#database';

@Controller('health')
@Allow('anyone')
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('live')
  @ApiOperation({ summary: 'Whether the process answers', security: [] })
  live(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('ready')
  @ApiOperation({ summary: 'Whether jobs can be stored', security: [] })
  async ready(): Promise<{ status: 'ok' }> {
    await this.database.query('SELECT');
    return { status: 'ok' };
  }
}
