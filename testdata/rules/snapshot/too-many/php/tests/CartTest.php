<?php

it('goes through every step', function () { // want "takes 3 snapshots"
    expect(step(1))->toMatchSnapshot();
    expect(step(2))->toMatchSnapshot();
    expect(step(3))->toMatchSnapshot();
});
