<?php

namespace Shop\Cache;

function time(): int
{
    return 1000;
}
