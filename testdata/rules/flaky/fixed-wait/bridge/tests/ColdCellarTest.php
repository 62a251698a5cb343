<?php

final class ColdCellarTest extends CellarTestCase
{
}
