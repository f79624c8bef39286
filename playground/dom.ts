export const byId = <Kind extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Kind;

/** Strings become text nodes, so nothing from a user's file is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function fillSelect(select: HTMLSelectElement, values: readonly string[], chosen: string): HTMLSelectElement {
  select.replaceChildren(...values.map((value) => new Option(value, value, false, value === chosen)));
  return select;
}
