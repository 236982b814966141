package topics

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/word2vec"
)

// corpus returns a sentence for each post. A tag in the network has its node's
// number, and is the same word with or without its '#'.
func (m *Model) corpus(ctx context.Context, kind Corpus) (*word2vec.Corpus, error) {
	rows, words := m.shuffledRows(kind), m.newLexicon()
	corpus := new(word2vec.Corpus)
	corpus.Grow(len(rows), len(m.posts.Tags.All()))
	var sentence []int32
	for i, r := range rows {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		sentence = sentence[:0]
		if kind == TextCorpus {
			for word := range bytes.FieldsFuncSeq(m.posts.Text.At(int(r.row)), partsWords) {
				sentence = append(sentence, words.ofSpelling(word))
			}
		}
		inText := len(sentence)
		for _, tag := range m.posts.Tags.At(int(r.row)) {
			word := m.nodeOf[tag]
			if word == pruned {
				word = words.of(m.posts.TagNames[tag])
			}
			if !slices.Contains(sentence[:inText], word) {
				sentence = append(sentence, word)
			}
		}
		corpus.Add(sentence...)
	}
	return corpus, nil
}

func partsWords(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

type hashedRow struct {
	hash uint64
	row  int32
}

// shuffledRows orders the rows by a hash of what they say and when. Training then
// does not favour the last days, nor depend on the order of the file.
func (m *Model) shuffledRows(kind Corpus) []hashedRow {
	const odd = 0x9e3779b97f4a7c15
	tagHashes := make([]uint64, len(m.posts.TagNames))
	for tag, name := range m.posts.TagNames {
		tagHashes[tag] = xxh3.HashString(name)
	}
	rows := make([]hashedRow, 0, m.posts.Len())
	for row, time := range m.posts.Time {
		var text []byte
		if kind == TextCorpus {
			text = m.posts.Text.At(row)
		}
		tags := m.posts.Tags.At(row)
		if len(text)+len(tags) == 0 || m.Dropped.Has(row) {
			continue
		}
		hash := xxh3.HashSeed(text, uint64(time))
		for _, tag := range tags {
			hash = (hash ^ tagHashes[tag]) * odd
		}
		rows = append(rows, hashedRow{hash, int32(row)})
	}
	slices.SortFunc(rows, func(a, b hashedRow) int { return cmp.Compare(a.hash, b.hash) })
	return rows
}

// lexicon numbers words as they are met, after the nodes.
type lexicon struct{ normal, spellings map[string]int32 }

func (m *Model) newLexicon() lexicon {
	l := lexicon{normal: make(map[string]int32, len(m.nodes)), spellings: map[string]int32{}}
	for i, n := range m.nodes {
		l.normal[m.posts.TagNames[n.tag]] = int32(i)
	}
	return l
}

func (l lexicon) of(normal string) int32 {
	word, known := l.normal[normal]
	if !known {
		word = int32(len(l.normal))
		l.normal[normal] = word
	}
	return word
}

func (l lexicon) ofSpelling(spelling []byte) int32 {
	word, known := l.spellings[string(spelling)]
	if !known {
		word = l.of(post.NormalTag(string(spelling)))
		l.spellings[string(spelling)] = word
	}
	return word
}
