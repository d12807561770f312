import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Allow, ApiPage, type Caller, CurrentCaller, Idempotent, type Page, ViewField } from '#api';
import {
  BulkJobsInput,
  JobCatalogue,
  JobInput,
  JobQuery,
  JobRequests,
  JobView,
  JobViews,
  WrittenJobView,
} from '#jobs';

class WrittenJobs {
  @ViewField([WrittenJobView], 'In the order given.')
  items!: WrittenJobView[];
}

@Controller('api/v1/jobs')
export class JobsController {
  constructor(
    private readonly requests: JobRequests,
    private readonly catalogue: JobCatalogue,
    private readonly views: JobViews,
  ) {}

  @Post()
  @Allow('operate')
  @Idempotent()
  @ApiOperation({ summary: 'Create a job, or replace the one that has its key' })
  @ApiCreatedResponse({ type: WrittenJobView })
  @ApiOkResponse({ type: WrittenJobView, description: 'The key existed.' })
  async create(
    @Body() input: JobInput,
    @CurrentCaller() { scope }: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<WrittenJobView> {
    const [job] = await this.views.ofWritten(await this.requests.put([input], scope, () => ''));
    if (job?.result !== 'created') reply.status(200);
    return job as WrittenJobView;
  }

  @Post('bulk')
  @Allow('operate')
  @Idempotent()
  @ApiOperation({ summary: 'Create or replace up to 1,000 jobs, all or nothing' })
  @ApiCreatedResponse({ type: WrittenJobs })
  async createMany(
    @Body() { jobs }: BulkJobsInput,
    @CurrentCaller() { scope }: Caller,
  ): Promise<WrittenJobs> {
    const written = await this.requests.put(jobs, scope, (index) => `jobs[${index}]`);
    return { items: await this.views.ofWritten(written) };
  }

  @Get()
  @Allow('read')
  @ApiOperation({ summary: 'List and search jobs, newest first' })
  @ApiPage(JobView)
  async list(@Query() query: JobQuery, @CurrentCaller() { scope }: Caller): Promise<Page<JobView>> {
    const page = await this.catalogue.list(query, scope);
    return { ...page, items: await this.views.of(page.items) };
  }
}
