import type { FC } from 'hono/jsx';
import type { CardItem } from '../../bot/message.js';
import { Act, Editor, type Fields, Pill, When } from './parts.js';

/** One call of a card, whole and inert. `fields` go along with each of its buttons. */
export const HeldCall: FC<{ item: CardItem; now: number; fields?: Fields }> = ({ item, now, fields }) => {
  const isHeld = item.state === 'held';
  return (
    <article class={isHeld ? 'card stack held' : 'card stack'}>
      <header class="split">
        <h2>{item.title}</h2>
        {isHeld && (
          <Pill tone="warn">
            Lapses <When time={item.expiresAt} now={now} />
          </Pill>
        )}
      </header>
      <ul class="reasons">
        {item.lines.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
      <pre>{item.call}</pre>
      {item.outcome && <p class="strong">{item.outcome}</p>}
      {item.buttons.length > 0 && (
        <div class="buttons">
          {item.buttons.map((button) => (
            <Act button={button} fields={fields} />
          ))}
          {isHeld && item.editable !== undefined && (
            <Editor
              label="Edit"
              submit="Approve as edited"
              to="/act"
              fields={{ ...fields, verb: 'approve', target: item.id }}
              text={item.editable}
            />
          )}
        </div>
      )}
    </article>
  );
};
