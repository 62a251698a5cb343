package kettle

import "sync/atomic"

type Kettle struct{ hot atomic.Bool }

func (k *Kettle) Boil()     { go k.hot.Store(true) }
func (k *Kettle) Hot() bool { return k.hot.Load() }
