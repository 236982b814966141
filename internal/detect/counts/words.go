package counts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/post"
)

// wordBuckets bounds the vocabulary: words are counted by their hashes. So few of the
// buckets hold a common word that the rest stay quiet enough to show a burst of any other.
const wordBuckets = 1 << 14

// wordMark begins the name of a bucket of words. No tag has it.
const wordMark = " "

// IsWord reports whether a name is that of a bucket of words.
func IsWord(name string) bool { return strings.HasPrefix(name, wordMark) }

func bucketOf(word post.Word) uint32 { return (word.Hash ^ word.Hash>>16) % wordBuckets }

// FindWord returns the number of a word's bucket, or NoCell.
func (t *Tags) FindWord(word post.Word) int32 {
	if len(t.Words) == 0 || word.Brief {
		return NoCell
	}
	return t.Words[bucketOf(word)] - 1
}

func (t *Tags) enterBucket(bucket uint32) int32 {
	if t.Words == nil {
		t.Words = make([]int32, wordBuckets)
	}
	id := &t.Words[bucket]
	if *id == 0 {
		*id = t.Enter(wordMark+strconv.Itoa(int(bucket)), 0) + 1
	}
	return *id - 1
}

// EnterWords numbers every bucket, so that words can be tallied while the tags are.
func (t *Tags) EnterWords() {
	for bucket := range uint32(wordBuckets) {
		t.enterBucket(bucket)
	}
}

// WordCounter counts the posts that have each bucket of words.
type WordCounter struct {
	words   []post.Word
	tallier Tallier
}

// Tally appends the tallies of one slot's posts, without those that were repeats.
func (c *WordCounter) Tally(into []Tally, posts *post.Posts, repeated []bool, tags *Tags) []Tally {
	const most = 100 // of one post, which bounds the search for repeats
	for i := 0; i < posts.Len() && len(posts.Text.Starts) > 0; i++ {
		if repeated[i] || posts.WeightOf(i) != 1 { // a row that stands for many has no words of theirs
			continue
		}
		c.words = post.AppendWords(c.words[:0], posts.Text.At(i))
		var seen uint64
		for n, word := range c.words[:min(len(c.words), most)] {
			bit := uint64(1) << (word.Hash >> 26)
			again := seen&bit != 0 && slices.ContainsFunc(c.words[:n], func(earlier post.Word) bool { return earlier.Hash == word.Hash })
			if !word.Brief && !again {
				c.tallier.Add(tags.enterBucket(bucketOf(word)), 1)
			}
			seen |= bit
		}
	}
	return c.tallier.Take(into)
}
