export {
  ArticleInput,
  ArticleKey,
  ArticleLocator,
  ArticleQuery,
  ArticleSummary,
  ArticleView,
  DecisionInput,
  SensitiveWordsDto,
} from './article.dto';
export { Articles } from './articles';
export { ArticlesModule } from './articles.module';
export { SensitiveWords } from './sensitive-words';
