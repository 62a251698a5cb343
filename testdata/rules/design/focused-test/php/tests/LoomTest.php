<?php

test('weaves', fn () => expect(weave()->only('warp'))->toBeArray())->with([1, 2])->only(); // want "."
