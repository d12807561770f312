// Runs before each test file.
import { Logger } from '@nestjs/common';
import { COSTS } from '../../libs/features/access/users/passwords';
import { checkAnswers } from './openapi';

Logger.overrideLogger(['fatal', 'error']);
// A password takes a quarter of a second otherwise.
Object.assign(COSTS, [4096, 8, 1]);

afterEach(checkAnswers);
afterAll(checkAnswers);

// The next file runs in the same process, with the same modules.
afterAll(() => void vi.restoreAllMocks());
