/**
 * A typedoc plugin. A sampler or a learner is a value made from the declarations of its options, whose types say little.
 * This lists such values among the functions, each with a table of those declarations, and names each module as it is
 * imported.
 */
import { Comment, CommentTag, Converter, ReflectionKind } from 'typedoc';

const ENTRIES = ['image', 'text', 'tfjs', 'io'];

const nameOf = (module) => (ENTRIES.includes(module) ? `counterweight/${module}` : 'counterweight');

const cell = (text) => text.replaceAll('|', '\\|');

function tableOf(options) {
  const rows = Object.entries(options).map(([name, { about, expected, required, default: usual }]) => {
    const fallback = required ? 'required' : usual === undefined ? '' : `\`${JSON.stringify(usual)}\``;
    return `| \`${name}\` | ${cell(expected)} | ${cell(fallback)} | ${cell(about)} |`;
  });
  return ['| Option | Takes | Default | Meaning |', '| - | - | - | - |', ...rows].join('\n');
}

export async function load(application) {
  const names = ['', ...ENTRIES].map(nameOf);
  const loaded = new Map(await Promise.all(names.map(async (name) => [name, await import(name)])));
  application.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.children) {
      module.name = nameOf(module.name);
      for (const member of module.children) {
        const value = loaded.get(module.name)[member.name];
        if (member.kind !== ReflectionKind.Variable || typeof value !== 'function') continue;
        member.comment ??= new Comment();
        member.comment.blockTags.push(new CommentTag('@group', [{ kind: 'text', text: 'Functions' }]));
        member.defaultValue = undefined;
        const options = value.definition?.options;
        if (options === undefined) continue;
        member.comment.blockTags.unshift(new CommentTag('@options', [{ kind: 'text', text: tableOf(options) }]));
        // Such a type only repeats the declarations, at length.
        member.type = undefined;
      }
    }
  });
}
