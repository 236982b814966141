package word2vec

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// themed returns sentences whose words all come from one of several themes of equal size.
func themed(sentences, themes, size int) *Corpus {
	corpus, random := new(Corpus), rand.New(rand.NewPCG(1, 1))
	for range sentences {
		theme, sentence := random.IntN(themes), make([]int32, 2+random.IntN(6))
		for i := range sentence {
			sentence[i] = int32(theme*size + random.IntN(size))
		}
		corpus.Add(sentence...)
	}
	return corpus
}

func train(tb testing.TB, corpus *Corpus, options Options) *Vectors {
	tb.Helper()
	vectors, err := Train(tb.Context(), corpus, options)
	if err != nil {
		tb.Fatal(err)
	}
	return vectors
}

func TestWordsOfOneThemeComeTogether(t *testing.T) {
	for _, model := range []Model{CBOW, SkipGram} {
		options := DefaultOptions()
		options.Model, options.Sample, options.Dimensions = model, 0, 32
		v := train(t, themed(4000, 10, 10), options)
		for word := range int32(100) {
			own, other := word/10*10+(word+1)%10, (word+10)%100
			if a, b := Similarity(v.Group(word), v.Group(own)), Similarity(v.Group(word), v.Group(other)); a < 0.9 || b > 0.6 {
				t.Fatalf("%s: word %d has cosine %.2f within its theme and %.2f outside", model, word, a, b)
			}
		}
		if again := train(t, themed(4000, 10, 10), options); !slices.Equal(again.matrix.values, v.matrix.values) {
			t.Errorf("%s: a second run gave other vectors", model)
		}
	}
}

func TestSimilarityIsTheMeanCosineOfAllPairs(t *testing.T) {
	v, left, right := train(t, themed(300, 3, 5), DefaultOptions()), []int32{0, 1, 7}, []int32{1, 8, 12, 14}
	want := 0.0
	for _, a := range left {
		for _, b := range right {
			x, y := v.Of(a), v.Of(b)
			want += float64(dot(x, y)) / math.Sqrt(float64(dot(x, x)*dot(y, y))) / 12
		}
	}
	if got := Similarity(v.Group(append(left, 99, -1)...), v.Group(right...)); math.Abs(got-want) > 1e-5 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRareWordsHaveNoVector(t *testing.T) {
	corpus := new(Corpus)
	if v := train(t, corpus, DefaultOptions()); v.Len() != 0 || Similarity(v.Group(0), v.Group(0)) != 0 {
		t.Error("an empty corpus gave vectors")
	}
	corpus.Add(0, 0, 0, 0, 2, 2, 2, 2, 2)
	if v := train(t, corpus, DefaultOptions()); v.Len() != 1 || v.Of(0) != nil || v.Of(1) != nil || len(v.Of(2)) != 100 {
		t.Errorf("%d vectors, want one for word 2", v.Len())
	}
}

func TestAliasTableDrawsInProportion(t *testing.T) {
	const draws = 200_000
	weights, random := []float64{50, 1, 0.5, 20, 8.5, 20}, rand.NewPCG(1, 1)
	table, counts := newAliasTable(weights), make([]float64, len(weights))
	for range draws {
		counts[table.draw(random.Uint64())]++
	}
	for i, weight := range weights {
		if want := draws * weight / 100; math.Abs(counts[i]-want) > 4*math.Sqrt(want) {
			t.Errorf("drew %d %v times, want about %v", i, counts[i], want)
		}
	}
}

func TestFailures(t *testing.T) {
	if _, err := Train(t.Context(), new(Corpus), Options{}); err == nil {
		t.Error("empty options were accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, themed(10, 2, 2), DefaultOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func ExampleTrain() {
	const rain, snow, falls, heavy, goal, late, scored = 0, 1, 2, 3, 4, 5, 6
	corpus := new(Corpus)
	for range 100 {
		corpus.Add(heavy, rain, falls)
		corpus.Add(heavy, snow, falls)
		corpus.Add(late, goal, scored)
	}
	options := DefaultOptions()
	options.Sample = 0 // in so small a vocabulary, every word is common
	v, _ := Train(context.Background(), corpus, options)
	fmt.Println(Similarity(v.Group(rain), v.Group(snow)) > Similarity(v.Group(rain), v.Group(goal)))
	// Output: true
}

func BenchmarkTrain(b *testing.B) {
	corpus := themed(100_000, 30, 1000)
	for b.Loop() {
		train(b, corpus, DefaultOptions())
	}
}
