package moran

import (
	"reflect"
	"slices"
	"testing"

	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/method"
	"github.com/throng/throng/internal/method/methodtest"
	"github.com/throng/throng/internal/simulate"
)

// scrambled returns the same posts as methodtest.Coarsened, with the tags numbered backwards.
func scrambled(in method.Input) method.Input {
	in = methodtest.Coarsened(in, 2)
	in.Posts.TagNames = slices.Clone(in.Posts.TagNames)
	slices.Reverse(in.Posts.TagNames)
	for i, tag := range in.Posts.Tags.Items {
		in.Posts.Tags.Items[i] = int32(len(in.Posts.TagNames)) - 1 - tag
	}
	return in
}

func checkProposals(t *testing.T, proposals []event.Proposal, crowd simulate.Gathering) {
	t.Helper()
	for _, name := range []string{"moran", "topics"} {
		if !slices.ContainsFunc(proposals, func(p event.Proposal) bool { return p.Evidence.Method == name && matches(p, crowd) }) {
			t.Errorf("%s did not propose the gathering among %+v", name, proposals)
		}
	}
}

func TestArchiveProposesTheGatheringWhateverTheOrder(t *testing.T) {
	in, crowd := cityWithGathering(t, 2000)
	proposals := must(NewProposer().Archive(t.Context(), methodtest.Coarsened(in, 1)))
	checkProposals(t, proposals, crowd)
	if again := must(NewProposer().Archive(t.Context(), scrambled(in))); !reflect.DeepEqual(again, proposals) {
		t.Error("the order of the rows or tags changed the proposals")
	}
}

func TestDayProposesTheGatheringWhateverTheOrder(t *testing.T) {
	in, crowd := cityWithGathering(t, 2000)
	proposals, saved := methodtest.Live(t, NewProposer, methodtest.Coarsened(in, 1))
	checkProposals(t, proposals, crowd)
	if again, savedAgain := methodtest.Live(t, NewProposer, scrambled(in)); !reflect.DeepEqual(again, proposals) || !slices.Equal(savedAgain, saved) {
		t.Error("the order of the rows or tags changed the proposals or the snapshot")
	}
	if NewProposer().UnmarshalBinary(saved[:len(saved)/2]) == nil {
		t.Error("half a snapshot was accepted")
	}
}

func TestMemoryStopsGrowing(t *testing.T) {
	in := methodtest.City(t, 2*historyDays, 100)
	_, late := methodtest.Live(t, NewProposer, in)
	in.Posts = in.Posts.Slice(0, in.Posts.Len()*3/5)
	if _, early := methodtest.Live(t, NewProposer, in); len(late) > len(early)*6/5 {
		t.Errorf("the snapshot grew from %d to %d bytes", len(early), len(late))
	}
}

func BenchmarkArchive(b *testing.B) {
	in := methodtest.City(b, 35, 20_000)
	for b.Loop() {
		must(NewProposer().Archive(b.Context(), in))
	}
}

func BenchmarkDay(b *testing.B) {
	methodtest.BenchmarkDay(b, NewProposer, methodtest.City(b, 35, 20_000))
}
