package geo

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestOutlineIsClosedAndAnticlockwise(t *testing.T) {
	got := Outline([]Rect{{XY{0, 0}, XY{1, 1}}, {XY{1, 1}, XY{2, 2}}, {XY{2, 2}, XY{3, 3}}})
	if want := []XY{{0, 0}, {1, 0}, {3, 2}, {3, 3}, {2, 3}, {0, 1}, {0, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPlaneKeepsDistancesInACityAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plane := NewPlane(Point{rapid.Float64Range(-80, 80).Draw(t, "lat"), rapid.SampledFrom([]float64{-180, -74, 0, 179.99}).Draw(t, "lon")})
		at := XY{rapid.Float64Range(-1e4, 1e4).Draw(t, "x"), rapid.Float64Range(-1e4, 1e4).Draw(t, "y")}
		point := plane.Unproject(at)
		if back := plane.Project(point); back.To(at) > 1e-3 {
			t.Fatalf("%v came back as %v", at, back)
		}
		if got, want := Distance(plane.Origin, point), at.To(XY{}); math.Abs(got-want) > 0.005*want+1e-3 {
			t.Fatalf("%v m on the plane is %v m on the globe", want, got)
		}
	})
}
