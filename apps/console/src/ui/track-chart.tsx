import { Text, Tooltip } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import classes from './track-chart.module.css';

/** A place on the axis runs from 0 to 1. */
export interface Mark {
  place: number;
  colour: string;
  label: ReactNode;
}

export interface Tick {
  place: number;
  label: string;
  isStrong?: boolean;
}

interface TrackChartProps {
  label: string;
  tracks: { name: string; marks: Mark[] }[];
  /** The most important first: one that would crowd an earlier one is left out. */
  ticks: Tick[];
}

/** Labels any closer along the axis would overlap on a narrow screen. */
const LEAST_GAP = 0.15;

const left = (place: number): string => `${place * 100}%`;

/** Moments along a time axis, in named tracks. A list beside it must say the same in words. */
export function TrackChart({ label, tracks, ticks: wanted }: TrackChartProps): ReactNode {
  const ticks: Tick[] = [];
  for (const tick of wanted) {
    if (ticks.every(({ place }) => Math.abs(place - tick.place) >= LEAST_GAP)) ticks.push(tick);
  }
  return (
    <div role="img" aria-label={label} className={classes.chart}>
      {tracks.map(({ name, marks }) => (
        <Fragment key={name}>
          <Text size="xs" c="dimmed" truncate title={name}>
            {name}
          </Text>
          <div className={classes.track}>
            {ticks.map(({ place, isStrong }) => (
              <span
                key={place}
                className={classes.rule}
                data-strong={isStrong}
                style={{ left: left(place) }}
              />
            ))}
            {marks.map(({ place, colour, label: tip }, index) => (
              <Tooltip key={index} label={tip}>
                <span
                  className={classes.mark}
                  style={{ left: left(place), background: `var(--mantine-color-${colour}-5)` }}
                />
              </Tooltip>
            ))}
          </div>
        </Fragment>
      ))}
      <div className={classes.axis}>
        {ticks.map(({ place, label: text, isStrong }) => (
          <span key={place} data-strong={isStrong} style={{ left: left(place) }}>
            {text}
          </span>
        ))}
      </div>
    </div>
  );
}
