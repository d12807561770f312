// Runs before each test file.
import { Logger } from '@nestjs/common';
import { checkAnswers } from './openapi';

Logger.overrideLogger(['fatal', 'error']);

afterEach(checkAnswers);
afterAll(checkAnswers);

// The next file runs in the same process, with the same modules.
afterAll(() => void vi.restoreAllMocks());
