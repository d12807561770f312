import { Body, Controller } from '@nestjs/common';
import { ApiConflictResponse, ApiTags } from '@nestjs/swagger';
import { Advances } from '#engine';
import { NotAudited } from '#features/access';
import { Allow, isoTime, Route } from '#platform/http';
import { Settings } from '#platform/settings';
import { readTarget } from './read-target';
import { AdvanceInput, TestClockView } from './test-clock.dto';

const DEFAULT_TIMEOUT = '30s';

@Controller('api/v1/test-clock')
@ApiTags('Test clock')
export class TestClockController {
  constructor(
    private readonly advances: Advances,
    private readonly settings: Settings,
  ) {}

  @Route('GET', 'Read the clock of a database that was made for tests', TestClockView)
  @Allow('read')
  @ApiConflictResponse({ description: 'The database has no test clock.' })
  read() {
    return { now: isoTime(this.advances.clock.now()) };
  }

  @Route(
    'POST advance',
    'Move the test clock, and run everything that comes due on the way',
    TestClockView,
  )
  @Allow('administer')
  @NotAudited('It works only on a database that was made for tests')
  async advance(@Body() input: AdvanceInput) {
    const now = await this.advances.advance(
      (from) => readTarget(input, from, this.settings.timeZone),
      input.timeout ?? DEFAULT_TIMEOUT,
    );
    return { now: isoTime(now) };
  }
}
