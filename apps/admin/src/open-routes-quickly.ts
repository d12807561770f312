type Tree = { [key: string]: Tree | undefined };
type ResolveSubtree = (document: Tree, path: string[], options: object) => Promise<unknown>;

/**
 * A plugin for Swagger UI, which converts all of an OpenAPI 3.1 document to open one route, and
 * freezes for a second. This gives it only that route and the schemas that it refers to.
 * The page gets this function as text, so it can use nothing from outside itself.
 */
export function openRoutesQuickly(): object {
  function copy(path: string[], document: Tree, part: Tree): void {
    const value = path.reduce<Tree | undefined>((tree, key) => tree?.[key], document);
    const parent = path.slice(0, -1).reduce((tree, key) => (tree[key] ??= {}), part);
    const name = path.at(-1) as string;
    if (name in parent) return;
    parent[name] = value;
    for (const [reference] of JSON.stringify(value).matchAll(/(?<="\$ref":"#\/)[^"]+/g)) {
      copy(reference.split('/'), document, part);
    }
  }

  return {
    afterLoad({ fn }: { fn: { resolveSubtree: ResolveSubtree } }): void {
      const { resolveSubtree } = fn;
      fn.resolveSubtree = (document, path, options) => {
        const part = { openapi: document.openapi };
        copy(path, document, part);
        return resolveSubtree(part, path, options);
      };
    },
  };
}
