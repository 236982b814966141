package moran

import (
	"reflect"
	"slices"
	"testing"

	"github.com/throng/throng/internal/testkit/papertest"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/simulate"
)

// scrambled returns the same posts as papertest.Coarsened, with the tags numbered backwards.
func scrambled(in paper.Input) paper.Input {
	in = papertest.Coarsened(in, 2)
	in.Posts.TagNames = slices.Clone(in.Posts.TagNames)
	slices.Reverse(in.Posts.TagNames)
	for i, tag := range in.Posts.Tags.Items {
		in.Posts.Tags.Items[i] = int32(len(in.Posts.TagNames)) - 1 - tag
	}
	return in
}

func checkProposals(t *testing.T, proposals []paper.Proposal, crowd simulate.Gathering) {
	t.Helper()
	for _, name := range []string{"moran", "topics"} {
		if !slices.ContainsFunc(proposals, func(p paper.Proposal) bool { return p.Evidence.Method == name && matches(p, crowd) }) {
			t.Errorf("%s did not propose the gathering among %+v", name, proposals)
		}
	}
}

func TestArchiveProposesTheGatheringWhateverTheOrder(t *testing.T) {
	in, crowd := cityWithGathering(t, 2000)
	proposals := must(NewProposer().Archive(t.Context(), papertest.Coarsened(in, 1)))
	checkProposals(t, proposals, crowd)
	if again := must(NewProposer().Archive(t.Context(), scrambled(in))); !reflect.DeepEqual(again, proposals) {
		t.Error("the order of the rows or tags changed the proposals")
	}
}

func TestDayProposesTheGatheringWhateverTheOrder(t *testing.T) {
	in, crowd := cityWithGathering(t, 2000)
	proposals, saved := papertest.Live(t, NewProposer, papertest.Coarsened(in, 1))
	checkProposals(t, proposals, crowd)
	if again, savedAgain := papertest.Live(t, NewProposer, scrambled(in)); !reflect.DeepEqual(again, proposals) || !slices.Equal(savedAgain, saved) {
		t.Error("the order of the rows or tags changed the proposals or the snapshot")
	}
	if NewProposer().UnmarshalBinary(saved[:len(saved)/2]) == nil {
		t.Error("half a snapshot was accepted")
	}
}

func TestMemoryStopsGrowing(t *testing.T) {
	in := papertest.City(t, 2*historyDays, 100)
	_, late := papertest.Live(t, NewProposer, in)
	in.Posts = in.Posts.Slice(0, in.Posts.Len()*3/5)
	if _, early := papertest.Live(t, NewProposer, in); len(late) > len(early)*6/5 {
		t.Errorf("the snapshot grew from %d to %d bytes", len(early), len(late))
	}
}

func BenchmarkArchive(b *testing.B) {
	in := papertest.City(b, 35, 20_000)
	for b.Loop() {
		must(NewProposer().Archive(b.Context(), in))
	}
}

func BenchmarkDay(b *testing.B) {
	papertest.BenchmarkDay(b, NewProposer, papertest.City(b, 35, 20_000))
}
