package detect

import (
	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/paper"
)

// Proposers are a stream's published methods. They work once a day, so between times they are kept compressed.
type Proposers struct {
	Resting map[string]*memory.Cold // by the method's first name
	// Stride is of how many posts they get one.
	Stride int
	awake  map[string]paper.Proposer
}

// resize follows a feed that has grown far. Days that were sampled at another rate do not compare, so they then learn afresh.
func (p *Proposers) resize(stride int) {
	if p.Stride == 0 || stride > 4*p.Stride {
		*p = Proposers{Stride: stride}
	}
}

// of returns a method's proposer. If what it had kept cannot be read, it learns afresh.
func (p *Proposers) of(m method) paper.Proposer {
	name := m.names[0]
	if p.awake == nil {
		p.awake = map[string]paper.Proposer{}
	}
	if p.awake[name] == nil {
		p.awake[name] = m.start()
		if resting := p.Resting[name]; resting != nil {
			kept, _ := pack.Inflate(resting.Bytes())
			_ = p.awake[name].UnmarshalBinary(kept) // a failure of either leaves it as it started
		}
	}
	return p.awake[name]
}

func (p *Proposers) rest() {
	for name, proposer := range p.awake {
		kept, _ := proposer.MarshalBinary() // plain values go to memory
		if p.Resting == nil {
			p.Resting = map[string]*memory.Cold{}
		}
		p.Resting[name] = memory.NewCold(pack.Deflate(kept))
	}
	p.awake = nil
}
