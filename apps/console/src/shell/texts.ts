import { translations } from '../preferences/translations';

export const useShellTexts = translations({
  en: {
    menu: 'Menu',
    skip: 'Skip to the content',
    apiReference: 'API reference',
    notFound: 'There is no such page',
    crashed: 'This page has stopped working',
    crashedHint: 'If tminus has just been upgraded, reloading brings the new console.',
    reload: 'Reload',
    toOverview: 'Go to the overview',
    pages: {
      overview: 'Overview',
      jobs: 'Jobs',
      runs: 'Runs',
      events: 'Events',
      articles: 'Articles',
      workers: 'Workers',
      settings: 'Settings',
    },
  },
  zh: {
    menu: '菜单',
    skip: '跳到正文',
    apiReference: 'API 文档',
    notFound: '页面不存在',
    crashed: '页面出错了',
    crashedHint: '如果 tminus 刚刚升级，刷新即可加载新版控制台。',
    reload: '刷新',
    toOverview: '返回概览',
    pages: {
      overview: '概览',
      jobs: '任务',
      runs: '运行记录',
      events: '事件',
      articles: '文章',
      workers: '工作节点',
      settings: '设置',
    },
  },
});
