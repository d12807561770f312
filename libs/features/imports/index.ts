export { ImportInput, ImportResult, ImportResults } from './import.dto';
export { ImportsModule } from './imports.module';
