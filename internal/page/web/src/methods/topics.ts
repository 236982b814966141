import { sheet, wideCard } from "../card";
import { cloud, type Word } from "../charts/cloud";
import { legend } from "../charts/plot";
import { h, narrowScreen, table } from "../dom";
import { seriesColour } from "../theme";
import { count, figure, plural } from "../words";
import type { Similarity, Topic, Topics } from "./model";

/** As many topics as there are colours to tell apart. */
const mostCompared = 7;

export function topicsView({ topics, tags, communities, modularity, similarity }: Topics): HTMLElement {
  return sheet(
    "What people talk about",
    `Tags that share posts form a network, and its communities are topics: ${count(communities)} among ${plural(tags, "tag")}, with a modularity of ${figure(modularity)}.`,
    topics.length === 0 && wideCard("No topics", "No tag is used by enough people."),
    topics.length > 1 && comparison(topics.slice(0, mostCompared)),
    similarity && similarityCard(similarity),
    h("div.multiples.wide", {}, ...topics.map(topicCard)),
  );
}

function wordsOf({ tags }: Topic, index: number): Word[] {
  const most = Math.max(...tags.map((tag) => tag.uses));
  const colour = seriesColour(index);
  return tags.map(({ name, uses }) => ({
    text: name,
    weight: uses / most,
    colour,
    note: `#${name}: ${plural(uses, "post")}`,
  }));
}

function comparison(topics: Topic[]): HTMLElement {
  const words = topics.flatMap((topic, i) =>
    wordsOf(topic, i).map(
      (word, rank): Word => ({
        ...word,
        weight: word.weight / (1 + rank / 6),
        sector: [i / topics.length, (i + 1) / topics.length],
      }),
    ),
  );
  const title = "The largest topics side by side";
  return wideCard(
    title,
    "Each has its own slice, clockwise from the top. Its most used tags are the largest.",
    narrowScreen.matches ? cloud(title, words, 400, 480, 26) : cloud(title, words, 1160, 400, 42),
    legend(...topics.map((topic, i): ["dot", string, string] => ["dot", seriesColour(i), topic.label])),
  );
}

function topicCard(topic: Topic, index: number): HTMLElement {
  return h(
    "section.card",
    {},
    h("h3", {}, `${topic.number}. `, h("bdi", {}, topic.label)),
    h("p.small", {}, `${plural(topic.posts, "post")}, ${plural(topic.size, "tag")}`),
    cloud(`The tags of topic ${topic.number}: ${topic.label}`, wordsOf(topic, index), 360, 190, 36),
  );
}

function similarityCard({ topics, mean_intra, mean_inter }: Similarity): HTMLElement {
  const cell = (css: number | null) => css?.toFixed(3) ?? "–";
  const numbers = ["Intra-CSS", "Max inter", "Min inter", "Mean inter"];
  const rows = topics.map((row) => [
    `${row.topic}. ${row.label}`,
    ...[row.intra, row.max_inter, row.min_inter, row.mean_inter].map(cell),
  ]);
  return wideCard(
    "Community semantic similarity",
    `How alike in meaning the tags are, within a topic (${cell(mean_intra)} on average) and between topics (${cell(mean_inter)}).`,
    table(["Topic", ...numbers], rows, numbers),
  );
}
