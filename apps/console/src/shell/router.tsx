import { createBrowserRouter, Navigate, type RouteObject } from 'react-router';
import { BASE_PATH } from '../api/base-path';
import { AgendaPage } from '../agenda/agenda-page';
import { ArticlePage } from '../articles/article-page';
import { ArticlesPage } from '../articles/articles-page';
import { EventPage } from '../events/event-page';
import { EventsPage } from '../events/events-page';
import { FailuresPage } from '../failures/failures-page';
import { EditJobPage, NewJobPage } from '../jobs/form/job-form-page';
import { JobPage } from '../jobs/job-page';
import { JobsPage } from '../jobs/jobs-page';
import { LimitsPage } from '../limits/limits-page';
import { OverviewPage } from '../overview/overview-page';
import { RunPage } from '../runs/run-page';
import { RunsPage } from '../runs/runs-page';
import { SearchPage } from '../search/search-page';
import { Restricted, SessionGate } from '../session/session-gate';
import { KeysTab } from '../settings/access/keys-tab';
import { UsersTab } from '../settings/access/users-tab';
import { AuditTab } from '../settings/audit/audit-tab';
import { ChannelsTab } from '../settings/channels/channels-tab';
import { GroupsTab } from '../settings/groups/groups-tab';
import { ErasureTab } from '../settings/erasure/erasure-tab';
import { SettingsPage } from '../settings/settings-page';
import { DialogHost } from '../ui/dialog-host';
import { LeaveGuard } from '../ui/leave-guard';
import { WorkersPage } from '../workers/workers-page';
import { CrashPage, NotFoundPage } from './dead-ends';
import { Shell } from './shell';

const settings: RouteObject[] = [
  { index: true, element: <Navigate to="channels" replace /> },
  { path: 'channels', Component: ChannelsTab },
  { path: 'groups', Component: GroupsTab },
  {
    element: <Restricted to="operate" />,
    children: [{ path: 'erasure', Component: ErasureTab }],
  },
  { path: 'audit', Component: AuditTab },
  {
    element: <Restricted to="grant" />,
    children: [
      { path: 'users', Component: UsersTab },
      { path: 'keys', Component: KeysTab },
    ],
  },
];

const pages: RouteObject[] = [
  { index: true, Component: OverviewPage },
  { path: 'agenda', Component: AgendaPage },
  { path: 'jobs', Component: JobsPage },
  { path: 'jobs/:id', Component: JobPage },
  {
    element: <Restricted to="operate" />,
    children: [
      { path: 'jobs/new', Component: NewJobPage },
      { path: 'jobs/:id/edit', Component: EditJobPage },
    ],
  },
  { path: 'runs', Component: RunsPage },
  { path: 'runs/:id', Component: RunPage },
  { path: 'failures', Component: FailuresPage },
  { path: 'search', Component: SearchPage },
  { path: 'events', Component: EventsPage },
  { path: 'events/view', Component: EventPage },
  {
    path: 'feeds',
    lazy: { Component: async () => (await import('../feeds/feeds-page')).FeedsPage },
  },
  {
    path: 'feeds/view',
    lazy: { Component: async () => (await import('../feeds/feed-page')).FeedPage },
  },
  {
    path: 'calendars',
    lazy: { Component: async () => (await import('../calendars/calendars-page')).CalendarsPage },
  },
  {
    path: 'calendars/view',
    lazy: { Component: async () => (await import('../calendars/calendar-page')).CalendarPage },
  },
  { path: 'articles', Component: ArticlesPage },
  { path: 'articles/view', Component: ArticlePage },
  { path: 'workers', Component: WorkersPage },
  { path: 'limits', Component: LimitsPage },
  { path: 'settings', Component: SettingsPage, children: settings },
  { path: '*', Component: NotFoundPage },
];

const routes: RouteObject[] = [
  {
    element: (
      <SessionGate>
        <DialogHost>
          <Shell />
        </DialogHost>
        <LeaveGuard />
      </SessionGate>
    ),
    ErrorBoundary: CrashPage,
    HydrateFallback: () => null,
    children: [{ element: <Restricted to="read" />, ErrorBoundary: CrashPage, children: pages }],
  },
];

// The admin also serves this page without its prefix, where the router would show nothing.
if (!`${location.pathname}/`.startsWith(`${BASE_PATH}/`)) {
  history.replaceState(null, '', `${BASE_PATH}${location.pathname}${location.search}`);
}

export const router = createBrowserRouter(routes, { basename: BASE_PATH || '/' });
