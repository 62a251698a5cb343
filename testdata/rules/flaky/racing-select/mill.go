package mill

type Wheel struct{ Stopped chan bool }

func NewWheel() *Wheel { return &Wheel{Stopped: make(chan bool)} }

func (w *Wheel) Brake() { go close(w.Stopped) }

func (w *Wheel) Jam() { close(w.Stopped) }
