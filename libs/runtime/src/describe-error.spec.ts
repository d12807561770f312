import { describeError } from './describe-error';

const config = { headers: { authorization: 'Bearer hunter2' } };

it.each([
  ['an error', Object.assign(new Error('401'), { config }), '401'],
  ['an error without a message', new TypeError(), 'TypeError'],
  ['a message that is a list', Object.assign(new Error(), { message: ['a', 'b'] }), "[ 'a', 'b' ]"],
  ['a name that is no text', Object.assign(new Error(), { name: 7 }), '7'],
  ['an object with a message', { message: '401', config }, '401'],
  ['an object without one', { status: 401, config }, '{ status: 401, config: [Object] }'],
  ['nothing', undefined, 'undefined'],
])('describes %s as text, without what is nested in it', (_name, thrown, text) => {
  expect(describeError(thrown)).toBe(text);
});
