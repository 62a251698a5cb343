package model

import "sync"

// slabSize is how many values are allocated at once.
const slabSize = 256

// freeSlabs holds zeroed slabs. Values are most of a run's garbage, and a slab that the last file
// used is still in the processor's cache.
var freeSlabs = sync.Pool{New: func() any { return new([slabSize]Value) }}

// moreValues gives the outlines of helpers, which are kept for the whole run, little room at first.
func (b *Builder) moreValues() []Value {
	size := max(b.made, 8)
	if size < slabSize/2 {
		b.made += size
		return make([]Value, size)
	}
	slab := freeSlabs.Get().(*[slabSize]Value)
	b.File.slabs = append(b.File.slabs, slab)
	return slab[:]
}

// Recycle hands the file's memory on to the next file. Nothing may use the file or a part of it afterwards.
func (f *File) Recycle() {
	for _, slab := range f.slabs {
		clear(slab[:])
		freeSlabs.Put(slab)
	}
	f.slabs = nil
}
