<?php

namespace Shop\Till;

class TestCase extends \Shop\TestCase
{
}
