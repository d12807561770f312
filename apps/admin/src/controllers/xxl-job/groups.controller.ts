import { type Caller, CurrentCaller } from '#api';
import {
  DONE,
  type Envelope,
  Form,
  FormRoute,
  GroupCommands,
  GroupForm,
  GroupListForm,
  type GroupObject,
  IdForm,
  LoginGuard,
  type PageAnswer,
  pageAnswer,
  success,
  XxlController,
} from '#xxl-job';

@XxlController('jobgroup', LoginGuard)
export class XxlGroupsController {
  constructor(private readonly groups: GroupCommands) {}

  @FormRoute('read', 'pageList')
  async page(
    @Form(GroupListForm) form: GroupListForm,
    @CurrentCaller() { scope }: Caller,
  ): Promise<PageAnswer<GroupObject>> {
    return pageAnswer(form, await this.groups.page(form, scope));
  }

  @FormRoute('read', 'loadById')
  async load(
    @Form(IdForm) { id }: IdForm,
    @CurrentCaller() { scope }: Caller,
  ): Promise<Envelope<GroupObject>> {
    return success(await this.groups.load(id, scope));
  }

  @FormRoute('administer', 'save', 'insert')
  async save(@Form(GroupForm) form: GroupForm, @CurrentCaller() caller: Caller): Promise<Envelope> {
    await this.groups.save(form, caller);
    return DONE;
  }

  @FormRoute('administer', 'update')
  async update(
    @Form(IdForm) { id }: IdForm,
    @Form(GroupForm) form: GroupForm,
    @CurrentCaller() caller: Caller,
  ): Promise<Envelope> {
    await this.groups.update(id, form, caller);
    return DONE;
  }

  @FormRoute('administer', 'remove', 'delete')
  async remove(@Form(IdForm) { id }: IdForm, @CurrentCaller() caller: Caller): Promise<Envelope> {
    await this.groups.remove(id, caller);
    return DONE;
  }
}
