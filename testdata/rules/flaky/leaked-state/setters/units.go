package mill

import "sync/atomic"

var unit, places, locale = "kg", 0, "en"

func SetUnit(name string) { unit = name }

func SetPlaces(count int) { places = count }

func Forget() { places = 0 }

func SetLocale(name string) { locale = name }

func Show(name string) { text := ""; text = name; println(text) }

var grade atomic.Value

func SetGrade(name string) { grade.Store(name) }
