package lamp

const fullBeam = 10

var beam = fullBeam

var listeners []func()
