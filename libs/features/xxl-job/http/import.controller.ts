import { Body, Controller, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AuditsItself, AuditTrail } from '#features/access';
import { Allow, type Caller, CurrentCaller, Route } from '#platform/http';
import { Settings } from '#platform/settings';
import { GroupImport } from '../import/group-import';
import {
  GroupImportInput,
  type ImportedItem,
  ImportView,
  JobImportInput,
} from '../import/import.dto';
import { JobImport } from '../import/job-import';
import { zoneOf } from '../protocol/times';
import { SwitchGuard } from './guards';

/** Each item has a transaction of its own and can be repeated, so these take no Idempotency-Key. */
@Controller('api/v1/xxl-import')
@ApiTags('xxl-job')
@UseGuards(SwitchGuard)
export class XxlImportController {
  constructor(
    private readonly groups: GroupImport,
    private readonly jobs: JobImport,
    private readonly audit: AuditTrail,
    private readonly settings: Settings,
  ) {}

  @Route('POST groups', "Copy xxl-job's groups, for `tminus import-xxl`", ImportView)
  @Allow('administer')
  @AuditsItself('groups.import')
  async takeGroups(@Body() input: GroupImportInput, @CurrentCaller() caller: Caller) {
    return this.report('groups', await this.groups.take(input), input.apply, caller);
  }

  @Route('POST jobs', "Copy xxl-job's jobs, for `tminus import-xxl`", ImportView)
  @Allow('administer')
  @AuditsItself('jobs.import')
  async takeJobs(@Body() input: JobImportInput, @CurrentCaller() caller: Caller) {
    return this.report('jobs', await this.jobs.take(input), input.apply, caller);
  }

  private async report(
    target: string,
    items: ImportedItem[],
    isApplied: boolean | undefined,
    caller: Caller,
  ): Promise<ImportView> {
    const xxlIds = items.filter(({ result }) => result !== 'refused').map(({ id }) => id);
    if (isApplied)
      await this.audit.record(caller, { action: `${target}.import`, target, detail: { xxlIds } });
    return { items, timeZone: zoneOf(this.settings).name };
  }
}
