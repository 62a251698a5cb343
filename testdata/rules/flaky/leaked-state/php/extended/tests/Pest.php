<?php

pest()->extend(Spec\ZonedCase::class)->in('Zoned');
