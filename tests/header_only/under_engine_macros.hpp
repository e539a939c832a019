#pragma once

bool works_under_engine_macros();
