import { percentile } from './measure.ts';

/** Every figure of a run: by metric, by subject, one value for each round. */
export class Results {
  readonly values: Record<string, Record<string, number[]>> = {};

  add(metric: string, subject: string, value: number): void {
    ((this.values[metric] ??= {})[subject] ??= []).push(value);
    console.log(`  ${subject}: ${metric}: ${format(value)}`);
  }

  /** NaN if it was not measured. */
  median(metric: string, subject: string): number {
    return percentile(this.values[metric]?.[subject] ?? [], 0.5);
  }

  /** The median, with the range in brackets. */
  summary(metric: string, subject: string): string {
    const values = this.values[metric]?.[subject];
    if (!values) return '';
    const [low, high] = [format(Math.min(...values)), format(Math.max(...values))];
    const median = format(this.median(metric, subject));
    return low === high ? median : `${median} (${low}–${high})`;
  }
}

export function format(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
}
