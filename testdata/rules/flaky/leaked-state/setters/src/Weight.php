<?php

namespace Mill;

final class Weight extends Measure
{
}
