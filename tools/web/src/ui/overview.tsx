// What `pirkit info` says of a model.
import type { VNode } from "preact";
import { destinationsOf } from "../model/destinations.ts";
import type { Info, Port } from "../model/reports.ts";
import { sizeText, useWords } from "../text/language.ts";
import { Reasons, Verdict } from "./support.tsx";

interface OverviewProps {
  info: Info;
  onConvert: (destination: string) => void;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function Facts({ info }: { info: Info }): VNode {
  const { overview: words, number } = useWords();
  const { parameters, weights } = info;
  const elements = sum(
    parameters.map(({ shape }) => shape.reduce((count, size) => count * Math.max(size, 0), 1)),
  );
  const absence = weights ? words.faulty : parameters.length > 0 ? words.missing : words.none;
  const facts = [
    [words.format, words.formats[info.format]],
    [words.writtenBy, info.release === undefined ? words.unknown : `Paddle ${info.release}`],
    [words.ops, number(sum(Object.values(info.ops)))],
    [words.parameters, parameters.length > 0 ? number(elements) : words.none],
    [words.weights, weights?.bytes === undefined ? absence : sizeText(weights.bytes)],
  ];
  return (
    <dl class="card facts">
      {facts.map(([term, fact]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}

function WhereItRuns({ info, onConvert }: OverviewProps): VNode {
  const words = useWords().overview;
  const destinations = destinationsOf(info);
  return (
    <section class="card">
      <h2>{words.where}</h2>
      {(["release", "runtime"] as const).map((kind) => (
        <div key={kind}>
          <h3 class="label">{words.kinds[kind]}</h3>
          <ul class="supports">
            {destinations
              .filter((destination) => destination.kind === kind)
              .map((destination) => (
                <li key={destination.id}>
                  <p>
                    <strong>{destination.title}</strong>{" "}
                    <span class="small">{destination.version}</span>
                  </p>
                  <Verdict runs={destination.runs} />
                  {destination.runs === "after-conversion" && (
                    <button
                      type="button"
                      class="button compact"
                      aria-label={words.convertFor(destination.title)}
                      onClick={() => onConvert(destination.id)}
                    >
                      {words.convert}
                    </button>
                  )}
                  <Reasons support={destination} />
                </li>
              ))}
          </ul>
        </div>
      ))}
    </section>
  );
}

function portType({ type, dtype, shape }: Port): string {
  return type.startsWith("tensor<") ? `${dtype} [${shape.join(", ")}]` : type;
}

/** Names on the left, and something short about each on the right. */
function Pairs({ pairs }: { pairs: [string, string][] }): VNode {
  const words = useWords().overview;
  if (pairs.length === 0) return <p class="small">{words.none}</p>;
  return (
    <ul class="pairs">
      {pairs.map(([name, fact], i) => (
        <li key={i}>
          <span class="name">{name}</span> <span class="type">{fact}</span>
        </li>
      ))}
    </ul>
  );
}

export function Overview({ info, onConvert }: OverviewProps): VNode {
  const words = useWords();
  const ops = Object.entries(info.ops);
  return (
    <div class="stack">
      <Facts info={info} />
      <div class="columns">
        <WhereItRuns info={info} onConvert={onConvert} />
        <div class="stack">
          <section class="card">
            <h2>{words.sides.input}</h2>
            <Pairs pairs={info.inputs.map((port) => [port.name, portType(port)])} />
            <h2>{words.sides.output}</h2>
            <Pairs pairs={info.outputs.map((port) => [port.name, portType(port)])} />
          </section>
          <details class="card" open={ops.length <= 30}>
            <summary>
              <h2>{words.overview.opKinds(ops.length)}</h2>
            </summary>
            <Pairs pairs={ops.map(([name, count]) => [name, words.number(count)])} />
          </details>
        </div>
      </div>
    </div>
  );
}
