import { type Caller, CurrentCaller } from '#api';
import {
  DONE,
  type Envelope,
  Form,
  FormRoute,
  GlueForm,
  IdForm,
  JobCommands,
  JobForm,
  JobList,
  JobListForm,
  type JobObject,
  LoginGuard,
  NewJobForm,
  type PageAnswer,
  pageAnswer,
  ScheduleForm,
  success,
  TriggerForm,
  XxlController,
} from '#xxl-job';

@XxlController('', LoginGuard)
export class XxlJobsController {
  constructor(
    private readonly jobs: JobCommands,
    private readonly list: JobList,
  ) {}

  @FormRoute('operate', 'jobinfo/add', 'jobinfo/insert')
  async add(
    @Form(NewJobForm) form: NewJobForm,
    @CurrentCaller() caller: Caller,
  ): Promise<Envelope<string>> {
    return success(String(await this.jobs.add(form, caller)));
  }

  @FormRoute('operate', 'jobinfo/update')
  async update(
    @Form(IdForm) { id }: IdForm,
    @Form(JobForm) form: JobForm,
    @CurrentCaller() caller: Caller,
  ): Promise<Envelope> {
    await this.jobs.update(id, form, caller);
    return DONE;
  }

  @FormRoute('operate', 'jobinfo/start')
  async start(@Form(IdForm) { id }: IdForm, @CurrentCaller() caller: Caller): Promise<Envelope> {
    await this.jobs.start(id, caller);
    return DONE;
  }

  @FormRoute('operate', 'jobinfo/stop')
  async stop(@Form(IdForm) { id }: IdForm, @CurrentCaller() caller: Caller): Promise<Envelope> {
    await this.jobs.stop(id, caller);
    return DONE;
  }

  @FormRoute('operate', 'jobinfo/remove', 'jobinfo/delete')
  async remove(@Form(IdForm) { id }: IdForm, @CurrentCaller() caller: Caller): Promise<Envelope> {
    await this.jobs.remove(id, caller);
    return DONE;
  }

  @FormRoute('operate', 'jobinfo/trigger')
  async trigger(
    @Form(TriggerForm) form: TriggerForm,
    @CurrentCaller() caller: Caller,
  ): Promise<Envelope> {
    await this.jobs.trigger(form, caller);
    return DONE;
  }

  @FormRoute('operate', 'jobcode/save')
  async saveGlue(
    @Form(GlueForm) form: GlueForm,
    @CurrentCaller() caller: Caller,
  ): Promise<Envelope> {
    await this.jobs.saveGlue(form, caller);
    return DONE;
  }

  @FormRoute('read', 'jobinfo/pageList')
  async page(
    @Form(JobListForm) form: JobListForm,
    @CurrentCaller() caller: Caller,
  ): Promise<PageAnswer<JobObject>> {
    return pageAnswer(form, await this.list.page(form, caller));
  }

  @FormRoute('read', 'jobinfo/nextTriggerTime')
  nextTimes(@Form(ScheduleForm) form: ScheduleForm): Envelope<string[]> {
    return success(this.jobs.nextTimes(form));
  }
}
