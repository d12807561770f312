import { XxlExecutorController } from './executor.controller';
import { XxlGroupsController } from './groups.controller';
import { XxlImportController } from './import.controller';
import { XxlJobsController } from './jobs.controller';
import { XxlLoginController } from './login.controller';
import { XxlLogsController } from './logs.controller';

export const XXL_JOB_CONTROLLERS = [
  XxlExecutorController,
  XxlGroupsController,
  XxlImportController,
  XxlJobsController,
  XxlLoginController,
  XxlLogsController,
];
